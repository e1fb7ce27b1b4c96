#pragma once

class GDALAlgorithm;

/// A new `fewmap` algorithm, whose sub-algorithms are all the commands. The caller owns it.
extern "C" GDALAlgorithm* fewmap_commands();
