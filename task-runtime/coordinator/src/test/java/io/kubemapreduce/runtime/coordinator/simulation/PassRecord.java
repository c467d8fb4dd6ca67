package io.kubemapreduce.runtime.coordinator.simulation;

import io.kubemapreduce.runtime.model.plan.Sink;
import java.util.List;

/**
 * What one pass of an attempt really did.
 *
 * @param input the numbers of its files, and then of its records
 * @param output with the noise
 * @param noise what a program that is not deterministic has added
 */
record PassRecord(
    PassId.Share share, Sink sink, String partName, List<Long> input, long output, long noise) {}
