offstage_part(passes SOURCES blur.cpp catalogue.cpp color.cpp glsl_arrays.cpp glsl_declarations.cpp glsl_expression.cpp
  glsl_returns.cpp glsl_tokens.cpp glsl_zeroing.cpp motion_blur.cpp shader.cpp shader_file.cpp shadow.cpp trail.cpp
  uniform_value.cpp uv.cpp
  USES scene)
