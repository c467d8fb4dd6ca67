package io.kubemapreduce.runtime.model.protocol;

import io.kubemapreduce.runtime.model.id.StageId;
import java.util.List;

/**
 * The stages that a reducer reads, in the order in which their records are merged.
 *
 * @param outputs how many tasks they have in all
 * @param cutsRanges whether the reducer's share is a range of keys
 */
public record ShuffleInput(List<StageId> producers, int outputs, boolean cutsRanges) {}
