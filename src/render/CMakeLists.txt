offstage_part(render USES base geometry image raster draw gl)
offstage_embed(offstage_render HEADER render/gl/glsl.hpp NAMESPACE offstage::render::opengl::glsl
  FILES gl/shaders/fill.vert gl/shaders/shade.frag gl/shaders/fill.frag gl/shaders/user.vert gl/shaders/user.frag)
