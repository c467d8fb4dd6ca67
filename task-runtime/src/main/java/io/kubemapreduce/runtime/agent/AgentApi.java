package io.kubemapreduce.runtime.agent;

import static com.google.common.base.Preconditions.checkArgument;

import io.kubemapreduce.crds.pod.JobId;
import io.kubemapreduce.runtime.input.NodeCaches;
import io.kubemapreduce.runtime.sort.Slice;
import io.kubemapreduce.runtime.storage.Location;
import io.kubemapreduce.runtime.storage.StoredFile;
import io.kubemapreduce.runtime.task.AttemptId;
import io.kubemapreduce.runtime.task.Required;
import java.util.List;
import java.util.Map;

/**
 * The agent's requests. Each is a POST to {@code /jobs/NAMESPACE/NAME/UID/VERB} that bears the
 * job's token.
 */
final class AgentApi {
  /** Followed by {@code /ATTEMPT}. The body is a run file. */
  static final String STORE = "store";

  /** The answer has, for each output in turn, its length as an int64 and then its blocks. */
  static final String FETCH = "fetch";

  static final String FIND = "find";
  static final String READ = "read";

  static final String SPANS = "spans";

  /** The answer is the block, or empty. */
  static final String BLOCK = "block";

  /** Followed by {@code /KEY/START/END}. The body is the block. */
  static final String KEEP = "keep";

  /** The length of an output that the agent does not have. */
  static final long LOST = -1;

  record Fetch(List<AttemptId> outputs, Slice slice) {
    Fetch {
      Required.field("outputs", outputs);
      Required.field("slice", slice);
    }
  }

  record Find(Location path) {
    Find {
      Required.field("path", path);
    }
  }

  record Read(StoredFile file, long start, long end) {
    Read {
      Required.field("file", file);
      checkArgument(0 <= start && start <= end, "bad range: %s..%s", start, end);
    }
  }

  record CachedKeys(List<String> keys) {
    CachedKeys {
      Required.field("keys", keys);
    }
  }

  record CachedSpans(Map<String, List<NodeCaches.Span>> byKey) {}

  record FindBlock(String key, long offset) {
    FindBlock {
      Required.field("key", key);
    }
  }

  private AgentApi() {}

  static String path(JobId job, String verb) {
    return String.join("/", "/jobs", job.namespace(), job.name(), job.uid(), verb);
  }
}
