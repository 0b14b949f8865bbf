#pragma once

/// The whole library. It fails only by throwing offstage::Error, and never prints, exits or sets an environment
/// variable.
///
/// Each class but Error is a handle: a copy is cheap, shares what the original holds, and keeps it alive. Any number
/// of threads may call a handle's const functions at once.

#include "offstage/compare.hpp"
#include "offstage/error.hpp"
#include "offstage/picture.hpp"
#include "offstage/renderer.hpp"
#include "offstage/scene.hpp"
#include "offstage/version.hpp"
