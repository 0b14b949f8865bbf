#include "golden/reports/picture_store.hpp"

namespace offstage::golden {

Digest PictureStore::add(ByteView file) {
  const Digest digest = Digest::of(file);
  const std::scoped_lock lock(mutex_);
  if (extents_.contains(digest)) return digest;
  if (!spool_) spool_.emplace();
  const std::size_t start = spool_->size();
  spool_->append(file);
  extents_[digest] = {start, file.size()};
  return digest;
}

std::size_t PictureStore::size_of(const Digest& digest) const {
  const std::scoped_lock lock(mutex_);
  return extents_.at(digest).size;
}

Bytes PictureStore::read(const Digest& digest) const {
  const std::scoped_lock lock(mutex_);
  const Extent& extent = extents_.at(digest);
  return spool_ ? spool_->read(extent.start, extent.size) : Bytes();
}

}  // namespace offstage::golden
