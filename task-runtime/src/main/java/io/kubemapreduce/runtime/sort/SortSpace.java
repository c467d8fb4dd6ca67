package io.kubemapreduce.runtime.sort;

import io.kubemapreduce.runtime.task.Counters;
import io.kubemapreduce.runtime.task.Scratch;

/** What a task sorts with. One sorter at a time may use the memory. */
public record SortSpace(SortMemory memory, Scratch scratch, Counters counters) {}
