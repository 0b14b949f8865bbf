// stb_image with all its formats, as a second opinion on our decoders.
#define STB_IMAGE_IMPLEMENTATION
#include <stb_image.h>
