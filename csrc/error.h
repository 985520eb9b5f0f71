#pragma once

#include <stdexcept>

namespace thenar {

// Bad input. The message gives the cause and the way out.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace thenar
