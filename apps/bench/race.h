#pragma once

// Timing hem beside a peer.

#include <functional>
#include <string>
#include <vector>

#include "hem/core/io/files.h"

namespace hem::bench {

/// What one run took.
struct Timing {
  double seconds = 0;
  double bytes = 0;  ///< the peak of a process, or the most that a call added to the heap

  /// Of one run after the other.
  Timing operator+(const Timing& next) const {
    return {seconds + next.seconds, std::max(bytes, next.bytes)};
  }
};
using Runner = std::function<Timing()>;

/// A table of races, in a scratch folder that goes with it.
class Track {
 public:
  Track(Index triangles, int runs, std::string only);
  ~Track();
  Track(const Track&) = delete;
  Track& operator=(const Track&) = delete;

  Path file(const std::string& name) const { return folder_ / name; }
  /// Removes all files.
  void clear() const;
  /// Whether a row's name matches the regular expression `only`.
  bool wants(const std::string& work) const;

  static void print_heading();

  /// Runs both in turn, and prints their median times and the ratio.
  void race(const std::string& work, const Runner& hem, const std::string& peer_name,
            const Runner& peer) const;

  static Runner call(std::function<void()> work);

  /// A whole process, which may exit with `status` at most. It starts without the files named
  /// "out.*".
  Runner process(std::vector<std::string> command, int status = 0) const;

  /// A program that prints the seconds which its own work took.
  Runner self_timed(std::vector<std::string> command) const;

  /// A program that was built beside this one.
  static std::string sibling(const char* name);

 private:
  Path folder_;
  Index triangles_;
  int runs_;
  std::string only_;
};

}  // namespace hem::bench
