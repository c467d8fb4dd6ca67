package io.kubemapreduce.runtime.coordinator.state;

import io.kubemapreduce.runtime.model.counter.PassTotals;

/**
 * What a step's chosen attempts came to, over all rounds.
 *
 * @param startMillis when the first of them began; 0 if there is none
 */
public record StepTotals(
    String name, PassTotals maps, PassTotals reduces, long startMillis, long endMillis) {}
