#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "assets/library.hpp"
#include "golden/results.hpp"
#include "image/codec/encode.hpp"

namespace offstage::golden {

/// How `diff` reads and judges each pair, and what it keeps.
struct DiffOptions {
  image::Tolerance tolerance;
  assets::Options reading;
  EvidenceSink evidence_sink;
  /// Whether the two files of a pair are read at once.
  bool uses_two_threads = false;
};

/// Two picture files, of which one may be absent.
struct PicturePair {
  std::string name;
  std::filesystem::path expected;
  std::filesystem::path actual;
  bool has_expected = true;
  bool has_actual = true;
  /// Of a picture that is in no file, whose path then only names it in messages.
  std::optional<Bytes> expected_bytes;
  std::optional<Bytes> actual_bytes;
};

/// A file for a difference picture.
struct DifferenceFile {
  std::filesystem::path path;
  image::Format format = image::Format::png;
  bool only_on_failure = false;
};

/// Nothing for an empty path. One of the pair's own files, or an unknown ending, is bad input.
std::optional<DifferenceFile> difference_file(const PicturePair& pair, const std::filesystem::path& path);

/// A picture file of any format, upright, for `Tolerance::mask`.
image::StraightBitmap read_mask(const std::filesystem::path& path, const assets::Options& reading);

struct PairResult {
  TestResult test;
  std::vector<Diagnostic> warnings;
};

/// Compares the files as they are shown: upright, and in sRGB if their colour tags differ. It does not throw:
/// a failure to read or write is the test's error.
PairResult compare_pair(const PicturePair& pair, const DiffOptions& options,
                        const std::optional<DifferenceFile>& difference);

}  // namespace offstage::golden
