offstage_part(render
  SOURCES
    bounds.cpp compositor.cpp cost.cpp covers.cpp effects.cpp effects_shader.cpp gaussian.cpp ground.cpp paints.cpp
    pictures.cpp polygon.cpp primitives.cpp renderer.cpp sampling.cpp storage.cpp user_source.cpp
    atlas.cpp batch.cpp blending.cpp mask_textures.cpp mirror.cpp painter.cpp programs.cpp soft_blend.cpp
    soft_cover.cpp soft_fill.cpp soft_painter.cpp stamper.cpp surface.cpp texture.cpp user_programs.cpp
  USES base geometry image raster draw gl)
offstage_embed(offstage_render HEADER render/glsl.hpp NAMESPACE offstage::render::glsl
  FILES shaders/patch.vert shaders/patch.frag shaders/user.vert shaders/user.frag)
