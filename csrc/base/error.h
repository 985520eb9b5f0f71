#pragma once

#include <stdexcept>

namespace thenar {

// Bad input. The message gives the cause and the way out.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Bytes that are damaged, or are not what they should be.
struct Unreadable : Error {
  using Error::Error;
};

struct OverLimit : Error {
  using Error::Error;
};

// An index file that is damaged, or was packed by another release.
struct StaleIndex : Error {
  using Error::Error;
};

struct FileError : Error {
  using Error::Error;
};

}  // namespace thenar
