#pragma once

#include <cstring>
#include <memory>
#include <new>
#include <sys/mman.h>

#include <sluice/support/bytes.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/support/memory_block.hpp>

namespace sluice::detail {

SLUICE_INLINE void prefer_huge_pages(void* start, std::size_t bytes) {
  if (std::align(4096, 1, start, bytes) != nullptr)
    ::madvise(start, bytes / 4096 * 4096, MADV_HUGEPAGE);
}

SLUICE_INLINE void memory_block::grow(std::size_t bytes) {
  std::size_t const mapped_bytes = (bytes + padding + huge_page - 1) / huge_page * huge_page;
  if (is_mapped()) {
    data_ = checked(::mremap(data_, size_ + padding, mapped_bytes, MREMAP_MAYMOVE));
    size_ = mapped_bytes - padding;
    return;
  }
  memory_block larger;
  if (bytes < min_mapped_bytes) {
    larger.data_ = ::operator new(bytes + padding, std::align_val_t{alignment});
    larger.size_ = bytes;
  } else {
    larger.data_ = checked(
        ::mmap(nullptr, mapped_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    larger.size_ = mapped_bytes - padding;
    prefer_huge_pages(larger.data_, mapped_bytes);
  }
  if (size_ != 0) std::memcpy(larger.data_, data_, size_);
  swap(larger);
}

SLUICE_INLINE void memory_block::deallocate() {
  if (is_mapped()) {
    ::munmap(data_, size_ + padding);
  } else {
    ::operator delete(data_, std::align_val_t{alignment});
  }
}

SLUICE_INLINE void* memory_block::checked(void* mapping) {
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  return mapping;
}

}  // namespace sluice::detail
