#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "image/bitmap.hpp"
#include "spec/value.hpp"
#include "support/scratch.hpp"

namespace offstage::test {

/// The checkout, for its scenes and docs.
std::filesystem::path project_folder();

/// False under a sanitizer, which reserves terabytes.
bool can_limit_memory();

struct RunOptions {
  std::map<std::string, std::string> environment;  ///< Set over the tests' own.
  std::string input;
  bool terminal = false;         ///< Whether standard error is one.
  std::size_t memory_limit = 0;  ///< Bytes of data, or 0 for none.
  std::size_t file_limit = 0;    ///< Bytes in a file, or 0 for none.
  std::filesystem::path output;  ///< A file for standard output, which is then not captured.
};

struct Outcome {
  int status = 0;  ///< 128 plus the signal, if one ended the run.
  std::string out;
  std::string err;

  /// Standard output, which must be JSON.
  spec::Value json() const;
};

/// The real program, run in a scratch folder with no display.
class Program : public Scratch {
 public:
  Outcome run(const std::vector<std::string>& arguments, const RunOptions& options = {}) const;

  std::string read(const std::filesystem::path& name) const;
  image::StraightBitmap picture(const std::filesystem::path& name) const;
  /// The files at any depth below a folder, as sorted paths from it. None if it is not there.
  std::vector<std::string> files(const std::filesystem::path& below = ".") const;
};

/// The member `key` of an object as compact JSON, or "absent".
std::string json_at(const spec::Value& object, const std::string& key);

}  // namespace offstage::test
