/**
 * The coordinator's decisions, with no I/O, no threads and no clock. Events come in with the time;
 * orders, journal entries and requests for workers come out. Start at {@link
 * io.kubemapreduce.runtime.coordinator.scheduler.Scheduler}.
 */
@NullMarked
package io.kubemapreduce.runtime.coordinator.scheduler;

import org.jspecify.annotations.NullMarked;
