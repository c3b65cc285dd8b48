#include "hem/apps/cli/batch.h"

#include <fmt/format.h>

#include <atomic>
#include <map>
#include <set>
#include <thread>

#include "hem/apps/cli/console.h"
#include "hem/apps/cli/json_report.h"
#include "hem/apps/cli/meter.h"
#include "hem/core/base/error.h"
#include "hem/core/base/parallel.h"
#include "hem/core/io/format.h"

namespace hem::cli {
namespace {

namespace fs = std::filesystem;

Path real_path(const Path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path), ignored);
}

/// Hidden files and folders stay out, and so do the outputs of an earlier run.
std::vector<Path> models_below(const Path& folder, const Path& out_dir) {
  std::vector<Path> files;
  for (fs::recursive_directory_iterator at(folder, fs::directory_options::skip_permission_denied),
       end;
       at != end; ++at) {
    std::error_code ignored;
    if (at->path().filename().string().starts_with('.') ||
        fs::equivalent(at->path(), out_dir, ignored)) {
      at.disable_recursion_pending();
    } else if (!at->is_directory(ignored) && names_a_model(at->path())) {
      files.push_back(at->path());
    }
  }
  std::ranges::sort(files);
  return files;
}

void settle_outputs(std::vector<Item>& items, const std::string& format) {
  const auto renamed = [&](Path path) {
    return format.empty() ? path : path.replace_extension(format);
  };
  std::map<Path, std::set<Path>> extensions;
  std::set<Path> inputs;
  for (const Item& item : items) {
    extensions[renamed(item.output)].insert(item.output.extension());
    inputs.insert(real_path(item.input));
  }
  std::map<Path, Path> owners;
  for (Item& item : items) {
    item.output = extensions[renamed(item.output)].size() > 1
                      ? Path(item.output.string() + '.' + format)
                      : renamed(item.output);
    const Path output = real_path(item.output);
    const auto [owner, is_new] = owners.try_emplace(output, item.input);
    if (!is_new)
      item.obstacle = fmt::format("{} is the output of {} already", item.output.string(),
                                  owner->second.string());
    if (inputs.contains(output) && output != real_path(item.input))
      item.obstacle = item.output.string() + " is another input";
  }
}

Result attempt(const Item& item, const Batch& batch, bool prints_json,
               const std::function<Result(const Item&)>& work) {
  std::string cause;
  try {
    if (!item.obstacle.empty()) throw Error(item.obstacle);
    if (batch.skips_existing && fs::exists(item.output))
      return {exit_ok, [&item] { print_json_done(item.input, item.output, true); }};
    if (!item.output.empty()) fs::create_directories(item.output.parent_path());
    return work(item);
  } catch (const std::bad_alloc&) {
    cause = "out of memory";
  } catch (const std::exception& error) {
    cause = error.what();
  }
  if (!cause.starts_with(item.input.string())) cause = item.input.string() + ": " + cause;
  return {exit_bad_input, [&item, cause, prints_json] {
            warn(cause);
            if (prints_json) print_json_error(item.input, cause);
          }};
}

}  // namespace

std::vector<Item> list_items(const Batch& batch) {
  std::vector<Item> items;
  for (const Path& input : batch.inputs) {
    std::error_code ignored;
    if (!fs::is_directory(input, ignored)) {
      items.push_back({input, batch.out_dir / input.filename()});
      continue;
    }
    const std::vector<Path> files = models_below(input, batch.out_dir);
    if (files.empty())
      items.push_back({input, batch.out_dir / input.filename(), "the folder holds no model"});
    for (const Path& file : files)
      items.push_back({file, batch.out_dir / file.lexically_relative(input)});
  }
  if (batch.out_dir.empty())
    for (Item& item : items) item.output.clear();
  else
    settle_outputs(items, batch.format);
  return items;
}

int run_batch(const Batch& batch, bool prints_json,
              const std::function<Result(const Item&)>& work) {
  const std::vector<Item> items = list_items(batch);
  const int threads =
      batch.threads > 0 ? batch.threads : static_cast<int>(std::thread::hardware_concurrency());
  const int jobs = std::min({batch.jobs > 0 ? batch.jobs : threads,
                             batch.threads > 0 ? threads : batch.jobs + threads,
                             static_cast<int>(items.size())});
  if (batch.threads > 0) limit_threads(threads - jobs + 1);

  std::vector<std::optional<Result>> results(items.size());
  std::atomic<std::size_t> next = 0;
  std::mutex console;
  Meter meter;
  std::size_t printed = 0;
  int worst = exit_ok;
  const auto run_jobs = [&] {
    for (std::size_t i = next++; i < items.size(); i = next++) {
      Result result = attempt(items[i], batch, prints_json, work);
      const std::scoped_lock lock(console);
      worst = std::max(worst, result.status);
      results[i] = std::move(result);
      meter.clear();
      for (; printed < results.size() && results[printed]; ++printed)
        worst = std::max(worst, run_guarded([&] {
                           return std::exchange(results[printed]->print, {})(), exit_ok;
                         }));
      std::fflush(stdout);
      if (printed < items.size())
        meter(fmt::format("{} of {} files,", printed, items.size()),
              static_cast<double>(printed) / static_cast<double>(items.size()));
    }
  };
  // Threads of their own, since a task of the library's pool must not wait for a lock.
  std::vector<std::jthread> others;
  for (int job = 1; job < jobs; ++job) others.emplace_back(run_jobs);
  run_jobs();
  others.clear();
  return worst;
}

}  // namespace hem::cli
