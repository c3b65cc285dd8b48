#include "hem/core/soup/attributes.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "hem/core/base/parallel.h"
#include "hem/core/base/sets.h"

namespace hem {
namespace {

/// The row of the heaviest element that has one.
Index heaviest_row(const Channel& channel, std::span<const Weight> elements) {
  const Weight* best = nullptr;
  for (const Weight& term : elements)
    if (channel.rows[term.element] != none && (best == nullptr || term.weight > best->weight))
      best = &term;
  return best == nullptr ? none : channel.rows[best->element];
}

bool needs_no_blend(const Channel& channel, Index row, std::span<const Weight> elements) {
  return channel.blend == Blend::label || std::ranges::all_of(elements, [&](const Weight& term) {
           const Index other = channel.rows[term.element];
           return other == none || channel.same_rows(row, other);
         });
}

std::vector<double> blend_skins(const Channel& skin, std::span<const Weight> elements) {
  const Index size = skin.width / 2;
  std::vector<Weight> joints;
  for (const auto& [element, weight] : elements)
    for (Index k = 0; k < size && skin.rows[element] != none; ++k)
      joints.push_back(
          {static_cast<Index>(skin.at(element)[k]), weight * skin.at(element)[size + k]});
  return skin_row(std::move(joints), size);
}

}  // namespace

std::vector<double> skin_row(std::vector<Weight> joints, Index size) {
  std::ranges::stable_sort(joints, {}, &Weight::element);
  for (std::size_t i = 1; i < joints.size(); ++i)
    if (joints[i].element == joints[i - 1].element)
      joints[i].weight += std::exchange(joints[i - 1].weight, 0);
  std::erase_if(
      joints, [](const Weight& joint) { return !std::isnormal(joint.weight) || joint.weight < 0; });
  std::ranges::stable_sort(joints, std::greater{}, &Weight::weight);
  if (joints.empty()) joints = {{0, 1}};
  joints.resize(size, {0, 0});
  double total = 0;
  for (const Weight& joint : joints) total += joint.weight;
  std::vector<double> row(std::size_t{2} * size);
  for (Index k = 0; k < size; ++k) {
    row[k] = joints[k].element;
    row[size + k] = joints[k].weight / total;
  }
  return row;
}

bool Channel::same_rows(Index a, Index b) const {
  if (a == b) return true;
  if (a == none || b == none) return false;
  return width == 0 ? texts[a] == texts[b] : std::ranges::equal(row(a), row(b));
}

bool Channel::close_rows(Index a, Index b) const {
  if (a == b || a == none || b == none || width == 0) return same_rows(a, b);
  return std::ranges::equal(row(a), row(b), [](double x, double y) {
    return std::abs(x - y) <= 2e-6 * (1 + std::abs(x));
  });
}

Index Channel::add_row(std::span<const double> numbers) {
  values.append_range(numbers);
  return row_count() - 1;
}

std::vector<double> Channel::interpolate(std::span<const Weight> elements) const {
  const Index heaviest = heaviest_row(*this, elements);
  if (heaviest == none) return {};
  if (needs_no_blend(*this, heaviest, elements))
    return {row(heaviest).begin(), row(heaviest).end()};
  if (blend == Blend::skin) return blend_skins(*this, elements);
  std::vector<double> mixed(width);
  double total = 0;
  for (const auto& [element, weight] : elements) {
    const std::span<const double> value = at(element);
    for (std::size_t k = 0; k < value.size(); ++k) mixed[k] += weight * value[k];
    if (!value.empty()) total += weight;
  }
  if (blend == Blend::direction)
    total = std::sqrt(std::inner_product(mixed.begin(), mixed.end(), mixed.begin(), 0.0));
  if (total == 0) return {row(heaviest).begin(), row(heaviest).end()};
  for (double& number : mixed) number /= total;
  return mixed;
}

Index Channel::add_blend(std::span<const Weight> elements) {
  const Index heaviest = heaviest_row(*this, elements);
  return needs_no_blend(*this, heaviest, elements) ? heaviest : add_row(interpolate(elements));
}

void Channel::drop_unused_rows() {
  const std::vector<Index> used = rank_all(rows);
  if (used.size() == row_count()) return;
  if (width == 0) texts = gather(texts, used);
  values = tabulate<double>(width * count(used),
                            [&](Index i) { return row(used[i / width])[i % width]; });
}

Channel make_channel(std::string_view name, Domain domain, Index width, Scalar type) {
  const bool is_label = name == channel::material || name == channel::smoothing || width == 0 ||
                        (is_integer(type) && name != channel::color);
  const Blend blend = name == channel::normal ? Blend::direction
                      : name == channel::skin ? Blend::skin
                      : is_label              ? Blend::label
                                              : Blend::linear;
  return {
      .name = std::string(name), .domain = domain, .width = width, .blend = blend, .type = type};
}

Channel make_channel(std::string_view name, Domain domain, Index width, std::vector<double> values,
                     Scalar type) {
  Channel made = make_channel(name, domain, width, type);
  made.values = std::move(values);
  made.rows = tabulate<Index>(made.row_count(), std::identity{});
  return made;
}

const Channel* Attributes::find(std::string_view name, Domain domain) const {
  for (const Channel& candidate : channels_)
    if (candidate.domain == domain && candidate.name == name) return &candidate;
  return nullptr;
}

Channel* Attributes::find(std::string_view name, Domain domain) {
  return const_cast<Channel*>(std::as_const(*this).find(name, domain));
}

const Channel* Attributes::find(std::string_view name) const {
  for (const Domain domain : {Domain::corner, Domain::vertex, Domain::face})
    if (const Channel* found = find(name, domain)) return found;
  return nullptr;
}

Channel& Attributes::set(Channel channel) {
  if (Channel* old = find(channel.name, channel.domain)) return *old = std::move(channel);
  return channels_.emplace_back(std::move(channel));
}

}  // namespace hem
