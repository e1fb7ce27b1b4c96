#pragma once

#include "engine/encoding.hpp"

/// Steps that oneDNN lacks, or runs slowly on few channels. All memory is channels-last.
namespace fewmap {

/// Writes an fp32 image as bytes, padded with zero's code. Each pixel of `target` gets all that one row of a kernel
/// sees there, since a convolution of a few bands is otherwise slow.
void encode_image(const dnnl::memory& source, const Encoding& encoding, const dnnl::memory& target);

/// Op::fuse, in fp32.
void fuse_scores(const dnnl::memory& first, const dnnl::memory& second, float share, const dnnl::memory& target);

/// Op::bilinear with a stride of 2, in fp32.
void double_bilinear(const dnnl::memory& source, const dnnl::memory& target);

}  // namespace fewmap
