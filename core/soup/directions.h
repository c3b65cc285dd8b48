#pragma once

// Keeps normals, and other channels of directions, in step with faces that have changed.

#include "hem/core/soup/soup.h"

namespace hem {

inline bool holds_directions(const Channel& channel) {
  return channel.blend == Blend::direction && channel.width == 3;
}

/// The corner channel that overrides a vertex or face channel, made from it if there is none yet.
Channel& corner_channel(Soup& soup, const Channel& coarse);

/// The names of the channels for which `wanted(channel)`.
std::vector<std::string> channel_names(const Soup& soup, const auto& wanted) {
  std::vector<std::string> names;
  for (const Channel& channel : soup.attributes)
    if (wanted(channel)) names.push_back(channel.name);
  return names;
}

/// Keeps the directions that point nearly along a face's normal, turns those that point nearly
/// against it, and gives the other corners the normal itself.
void fit_directions(Soup& soup, std::span<const Index> faces);

/// Turns the directions of those faces that they oppose.
void turn_opposed_directions(Soup& soup, std::span<const Index> faces);

}  // namespace hem
