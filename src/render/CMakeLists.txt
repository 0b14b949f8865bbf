offstage_part(render USES base geometry image raster draw gl)
offstage_embed(offstage_render HEADER render/glsl.hpp NAMESPACE offstage::render::glsl
  FILES shaders/patch.vert shaders/patch.frag shaders/user.vert shaders/user.frag)
