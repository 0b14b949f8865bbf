#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cmath>

#include "base/digest.hpp"
#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "base/strings/unicode.hpp"
#include "base/system/shared_library.hpp"
#include "support/failure.hpp"
#include "support/scratch.hpp"

namespace offstage {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;
using test::failure_of;
using test::mentions;
using test::Scratch;

std::string text_of(const fs::path& path) { return std::string(as_text(read_file(path))); }

long files_in(const Scratch& scratch) { return std::distance(fs::directory_iterator(scratch.folder()), {}); }

TEST(Error, GivesALineForEachProblemAndKeepsPlacesThatAreKnown) {
  const Error error(Fault::input, {{{"a.json", 7, 21, "/nodes/2"}, "first"}, {{}, "second"}});
  EXPECT_STREQ(error.what(), "a.json:7:21: /nodes/2: first\nsecond");
  EXPECT_STREQ(error.at({.file = "b.csv", .line = 3}).what(), "a.json:7:21: /nodes/2: first\nb.csv:3: second");
  EXPECT_EQ(static_cast<int>(bad_input("x").fault()), 2);
  EXPECT_EQ(static_cast<int>(machine_fault("x").at({}).fault()), 3);
}

TEST(Digest, IsXxh3AndKeepsValuesApart) {
  EXPECT_EQ(Digest::of({}).hex(), "99aa06d3014798d86001c324468d497f");
  EXPECT_EQ(Hasher().add("ab").add(1).digest(), Hasher().add("ab").add(1).digest());
  EXPECT_NE(Hasher().add("ab").add("c").digest(), Hasher().add("a").add("bc").digest());
  const std::string long_text(1000, 'a');
  EXPECT_NE(Hasher().add(long_text + "a").digest(), Hasher().add(long_text + "b").digest());
}

TEST(Digest, CountsBothEndsOfMegabytesOfNumbers) {
  const auto digest_between = [](double first, double last) {
    Hasher hasher;
    hasher.add(first);
    for (int i = 0; i < 1'000'000; ++i) hasher.add(i);
    return hasher.add(last).digest();
  };
  EXPECT_EQ(digest_between(0, 0), digest_between(0, 0));
  EXPECT_NE(digest_between(0, 0), digest_between(1, 0));
  EXPECT_NE(digest_between(0, 0), digest_between(0, 1));
}

TEST(Files, AreWrittenWholeOrNotAtAll) {
  const Scratch scratch;
  const fs::path path = scratch.write("a.txt", "old");
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  {
    AtomicFile abandoned(path);
    abandoned.append(as_bytes("half"));
  }
  EXPECT_EQ(text_of(path), "old");
  AtomicFile file(path);
  file.append(as_bytes("ne"));
  file.append(as_bytes("w"));
  EXPECT_EQ(text_of(path), "old");
  file.commit();
  EXPECT_EQ(text_of(path), "new");
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(files_in(scratch), 1);
  EXPECT_EQ(text_of(scratch.write("new/folders/empty.txt", "")), "");
}

TEST(Files, APipeIsWrittenIntoAndNotReplaced) {
  const Scratch scratch;
  const fs::path path = scratch / "pipe";
  ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
  const Descriptor reader(open(path.c_str(), O_RDONLY | O_NONBLOCK));
  write_file(path, as_bytes("abc"));
  std::array<char, 8> received{};
  EXPECT_EQ(read(reader.number(), received.data(), received.size()), 3);
  EXPECT_STREQ(received.data(), "abc");
  EXPECT_TRUE(fs::is_fifo(path));
}

TEST(Files, FailuresNameTheFileAndLeaveNothing) {
  const Scratch scratch;
  const fs::path file = scratch.write("file", "x");
  fs::create_directory(scratch / "folder");
  EXPECT_TRUE(mentions(failure_of([&] { read_file(scratch / "absent"); }), {"absent: cannot read", "No such file"}));
  EXPECT_TRUE(mentions(failure_of([&] { read_file(scratch / "folder"); }), {"folder: cannot read"}));
  EXPECT_TRUE(mentions(failure_of([&] { read_file(scratch / "file\0.png"sv); }), {"zero byte"}));
  EXPECT_TRUE(mentions(failure_of([&] { scratch.write("file\0.png"sv, "y"); }), {"zero byte"}));
  EXPECT_TRUE(mentions(failure_of([&] { scratch.write("file/a", "y"); }), {"file/a: cannot write"}));
  EXPECT_TRUE(mentions(failure_of([&] { scratch.write("folder", "y"); }), {"folder: cannot write"}));
  EXPECT_EQ(files_in(scratch), 2);
  fs::resize_file(file, limits::file_bytes + 1);
  EXPECT_TRUE(mentions(failure_of([&] { read_file(file); }), {"1073741825", "limit"}));
}

TEST(SharedLibrary, FindsFunctionsAndNamesThePackageWhenItCannot) {
  const SharedLibrary library("libm.so.6", "libc6");
  EXPECT_EQ(library.function<double(double)>("sqrt")(9), 3);
  EXPECT_TRUE(mentions(failure_of([&] { library.function<void()>("absent"); }), {"libm.so.6", "absent"}));
  EXPECT_TRUE(mentions(failure_of([] { SharedLibrary("libabsent.so.1", "libabsent1"); }), {"package libabsent1"}));
}

TEST(Spelling, HintsAtNearNamesOnly) {
  constexpr std::array known{"opacity"sv, "position"sv, "font_size"sv, "size"sv};
  for (const char* slip : {"opacty", "opactiy", "OPACITY", "opac"}) {
    EXPECT_EQ(spelling_hint(slip, known), "; did you mean \"opacity\"?") << slip;
  }
  EXPECT_EQ(spelling_hint("fontSize", known), "; did you mean \"font_size\"?");
  EXPECT_EQ(spelling_hint("banana", known), "");
  EXPECT_EQ(alternatives(std::span(known).first(3)), R"("opacity", "position" or "font_size")");
}

TEST(Spelling, QuotedTextIsOneShortLine) {
  EXPECT_EQ(in_quotes("a\nb\x1b[0m"), R"("a\nb\x1b[0m")");
  std::string accents;
  for (int i = 0; i < 500; ++i) accents += "é";
  EXPECT_EQ(in_quotes(accents), '"' + accents.substr(0, 200) + "...\"");
  EXPECT_LT(in_quotes(std::string(5000, '\x80')).size(), 210U);
  EXPECT_EQ(lower_case(trimmed(" \tAÉz\r\n")), "aÉz");
  EXPECT_EQ(trimmed("  "), "");
}

TEST(Unicode, DecodesMarkedTextAndRefusesTheRest) {
  const auto decoded = [](std::string_view bytes) { return decode_text(as_bytes(bytes)); };
  EXPECT_EQ(decoded("\xEF\xBB\xBF{}"), "{}");
  EXPECT_EQ(decoded("\xFF\xFE{\0\xE9\0\xAC\x20\x3D\xD8\x00\xDE"sv), "{é€😀");
  EXPECT_EQ(decoded("\xFE\xFF\0{\0\xE9\x20\xAC\xD8\x3D\xDE\x00"sv), "{é€😀");
  EXPECT_TRUE(mentions(failure_of([&] { decoded("\xFF\xFE{"); }), {"cut off"}));
  EXPECT_TRUE(mentions(failure_of([&] { decoded("\xFF\xFE\x3D\xD8"); }), {"surrogate"}));
  EXPECT_TRUE(mentions(failure_of([&] { decoded("{\0}\0"sv); }), {"no byte-order mark"}));
  EXPECT_TRUE(mentions(failure_of([&] { decoded("\xFF\xFE\0\0{\0\0\0"sv); }), {"UTF-32"}));
}

}  // namespace
}  // namespace offstage
