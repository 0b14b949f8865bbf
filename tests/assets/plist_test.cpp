#include "spec/plist.hpp"

#include "spec/json.hpp"
#include "support/failure.hpp"

namespace offstage::spec {
namespace {

using test::mentions;

std::string plist_as_json(std::string_view bytes) { return write_json(parse_plist(as_bytes(bytes), "p.plist").root); }
std::string plist_failure(std::string_view bytes) {
  return test::failure_of([&] { plist_as_json(bytes); });
}

std::string from_hex(const std::string& hex) {
  std::string bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2) bytes += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
  return bytes;
}

/// The first object is the top. Offsets and references take a byte.
std::string binary_plist(const std::vector<std::string>& objects) {
  std::string bytes = "bplist00";
  std::string offsets;
  for (const std::string& object : objects) {
    offsets += static_cast<char>(bytes.size());
    bytes += from_hex(object);
  }
  return bytes + offsets +
         from_hex(fmt::format("0000000000000101{:016x}{:016x}{:016x}", objects.size(), 0, bytes.size()));
}

constexpr std::string_view sample_tree =
    R"({"a":[1,-2,70000,0.5,true,false],"é😀":"aGVsbG8=","long":"0123456789abcdefg"})";
/// The same tree from Python's plistlib.
const char* const sample_binary =
    "62706c6973743030d3010203040b0c51616300e9d83dde00546c6f6e67a605060708090a100113fffffffffffffffe120001"
    "1170233fe000000000000009084568656c6c6f5f10113031323334353637383961626364656667080f11181d24262f343d3e"
    "3f450000000000000101000000000000000d00000000000000000000000000000059";

TEST(Plist, XmlAndBinaryGiveOneTree) {
  EXPECT_EQ(plist_as_json("\xEF\xBB\xBF"
                          R"(<?xml version="1.0"?><!DOCTYPE plist PUBLIC "a" "b"><plist><dict>
    <key>a</key><array><integer>1</integer><integer>-2</integer><real>7e4</real><real> +.5 </real><true/><false/></array>
    <!-- note --><key>&#233;😀</key><data> aGVs
    bG8= </data><key>long</key><string>0123456789<![CDATA[abc]]>defg</string></dict></plist>)"),
            sample_tree);
  EXPECT_EQ(plist_as_json(from_hex(sample_binary)), sample_tree);
  std::string wide = "\xFF\xFE";
  for (const char letter : std::string_view("<plist><string> </string></plist>")) wide += {letter, '\0'};
  EXPECT_TRUE(looks_like_plist(as_bytes(wide)));
  EXPECT_EQ(plist_as_json(wide), R"(" ")");
}

TEST(Plist, MistakesInXmlHaveLines) {
  EXPECT_TRUE(mentions(plist_failure("<plist><dict>\n <key>a</key></dict></plist>"), {"p.plist:2:2", "has no value"}));
  EXPECT_TRUE(mentions(plist_failure("<plist><dict>\n<key>a</key><str"), {"p.plist:2", "cut off"}));
  EXPECT_TRUE(mentions(plist_failure(std::string("<plist>\n<true/>") + '\0' + "</plist>"), {"p.plist:2", "zero byte"}));
  std::string deep;
  for (int i = 0; i < 300; ++i) deep = fmt::format("<array>{}</array>", deep);
  EXPECT_TRUE(mentions(plist_failure(deep), {"limit of 256"}));
}

TEST(Plist, DamagedBinaryIsRefused) {
  const std::string whole = from_hex(sample_binary);
  for (std::size_t size = 0; size < whole.size(); ++size)
    EXPECT_TRUE(mentions(plist_failure(whole.substr(0, size)), {"p.plist"})) << size;
  EXPECT_TRUE(mentions(plist_failure(binary_plist({"a101", "a100"})), {"contains itself"}));
  EXPECT_TRUE(mentions(plist_failure(binary_plist({"a105"})), {"does not have"}));
  EXPECT_TRUE(mentions(plist_failure(binary_plist({"5f13ffffffffffffffff"})), {"past its end"}));
  std::vector<std::string> doubling;
  for (int i = 1; i < 60; ++i) doubling.push_back(fmt::format("a2{0:02x}{0:02x}", i));
  doubling.emplace_back("09");
  EXPECT_TRUE(mentions(plist_failure(binary_plist(doubling)), {"limit"}));
}

TEST(Plist, NumbersMayBeStrings) {
  EXPECT_EQ(loose_number(" -1.5e1 "), -15);
  EXPECT_EQ(loose_number(true), 1);
  for (const char* text : {"", "1x", "nan", "1e999"}) EXPECT_FALSE(loose_number(text)) << text;
}

}  // namespace
}  // namespace offstage::spec
