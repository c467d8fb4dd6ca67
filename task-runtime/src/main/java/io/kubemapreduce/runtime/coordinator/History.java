package io.kubemapreduce.runtime.coordinator;

import io.kubemapreduce.crds.sync.Progress;
import io.kubemapreduce.runtime.coordinator.core.Entry;
import java.util.List;

/**
 * What an ended job leaves in {@code _kmr/UID/history}, as JSON.
 *
 * @param format the version of this layout and of the journal's
 * @param result the job's last status
 * @param entries its splits, attempts and errors
 */
public record History(int format, Progress result, List<Entry> entries) {}
