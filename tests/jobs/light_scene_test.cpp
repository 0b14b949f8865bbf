#include "jobs/run/light_scene.hpp"

#include <gtest/gtest.h>

#include <string>

#include "support/scratch.hpp"

namespace offstage::jobs {
namespace {

bool is_light(const std::string& members, double scale = 1) {
  const test::Scratch scratch;
  scratch.write("s.json", "{" + members + "}");
  Loader loader;
  return is_light_scene(scratch / "s.json", scale, loader);
}

bool is_light_child(const std::string& members) {
  return is_light(R"("size": [8, 8], "nodes": [{"type": "group", "children": [{)" + members + "}]}]");
}

TEST(LightScene, HasAKnownModestSize) {
  EXPECT_TRUE(is_light(R"("size": [1920, 1080])"));
  EXPECT_FALSE(is_light(R"("size": [1920, 1080])", 2));
  EXPECT_FALSE(is_light(R"("size": ["{{width}}", 8])"));
  EXPECT_FALSE(is_light(R"("size": [8, 8], "textures": {})"));
  EXPECT_FALSE(is_light(R"("size": [8, 8)"));
}

TEST(LightScene, CannotHideAShader) {
  EXPECT_TRUE(is_light_child(R"("type": "text", "text": "{{shader}}", "passes": [{"type": "blur"}])"));
  for (const char* const members : {R"("passes": [{"type": "shader"}])", R"("passes": [{"type": "{{kind}}"}])",
                                    R"("passes": ["{{pass}}"])", R"("backdrop": "{{passes}}")"}) {
    EXPECT_FALSE(is_light_child(members)) << members;
  }
}

}  // namespace
}  // namespace offstage::jobs
