#pragma once

#include <filesystem>
#include <string>

#include "base/bytes.hpp"
#include "base/error.hpp"

/// On a command line, `-` stands for standard input or output. A file of that name is `./-`.
namespace offstage {

inline bool is_standard_stream(const std::filesystem::path& path) { return path.native() == "-"; }

/// Standard input, a pipe or a device.
bool can_be_read_only_once(const std::filesystem::path& path);

/// What messages call an input.
inline std::string input_label(const std::filesystem::path& path) {
  return is_standard_stream(path) ? "<stdin>" : path.string();
}

/// A file, or all that is left of standard input. Failing is bad input.
Bytes read_input(const std::filesystem::path& path);

/// Unbuffered. Failing is the machine's fault.
void write_standard_output(ByteView bytes);

/// Whether an error says only that nobody reads standard output any more, which ends a run but does not fail it.
bool is_closed_pipe(const Error& error);

}  // namespace offstage
