#pragma once

#include <stdexcept>

namespace hem {

/// Bad input or a failed write. The message is fit to show to a user.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace hem
