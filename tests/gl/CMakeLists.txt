offstage_test(gl SOURCES context_test.cpp USES gl ON_EACH_BACKEND)
offstage_embed(gl_tests HEADER gl/test_shaders.hpp NAMESPACE offstage::gl::test_shaders FILES cover.vert tint.frag)
