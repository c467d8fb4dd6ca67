package io.kubemapreduce.runtime.coordinator.state;

import io.kubemapreduce.runtime.model.counter.PassTotals;

/** What a step's chosen attempts came to, over all rounds. */
public record StepTotals(String name, PassTotals maps, PassTotals reduces) {}
