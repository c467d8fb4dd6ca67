package io.kubemapreduce.runtime.coordinator.simulation;
import java.util.List;
import io.kubemapreduce.runtime.model.plan.Sink;

/**
 * What one pass of an attempt really did.
 *
 * @param input the numbers of its files, and then of its records
 * @param output with the noise
 * @param noise what a program that is not deterministic has added
 */
record PassRecord(PassId.Share share, Sink sink, String partName, List<Long> input, long output, long noise) {}
