package io.kubemapreduce.runtime.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kubemapreduce.crds.installation.Installation;
import io.kubemapreduce.runtime.engine.sort.Pair;
import io.kubemapreduce.runtime.engine.sort.Runs;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.id.JobId;
import io.kubemapreduce.runtime.model.id.TaskId;
import io.kubemapreduce.runtime.model.protocol.AgentApi;
import io.kubemapreduce.runtime.model.shuffle.KeyRange;
import io.kubemapreduce.runtime.model.shuffle.Slice;
import io.kubemapreduce.runtime.storage.DiskStore;
import io.kubemapreduce.runtime.transport.JobToken;
import io.kubemapreduce.runtime.transport.RequestFuzzer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class AgentFuzzTest {
  private static final byte[] KEY = "the installation's key".getBytes(UTF_8);
  private static final JobId JOB = new JobId("team", "count", "uid-1");
  private static final AttemptId MAP = new AttemptId(TaskId.map(0), 1, 1);
  private static final String BLOCK_KEY = "ab".repeat(32);

  @Test
  @Timeout(120)
  void aSpoiltRequestIsGrantedOrClearlyRefused(@TempDir Path folder) throws IOException {
    Path logs = folder.resolve("datasets/logs");
    Files.createDirectories(logs.resolve("a/b/c/d/e"));
    Files.writeString(logs.resolve("today"), "0123456789");
    StoredFile today =
        DiskStore.confinedTo(logs).stat(Location.parse("node://logs/today")).orElseThrow();
    JobDirectories jobs = new JobDirectories(folder);
    Runs.write(
        Files.createDirectories(jobs.of(JOB)).resolve(MAP.toString()),
        List.of(List.of(new Pair("a", "1")), List.of(), List.of()));
    Installation installation =
        Installation.read(
            Files.writeString(
                folder.resolve("installation.yaml"),
                "datasets: [{name: logs, namespaces: [team]}]"));
    Agent agent =
        new Agent(
            KEY,
            jobs,
            new Datasets(installation, folder.resolve("datasets")),
            new BlockCache(folder, 1 << 20));

    new RequestFuzzer(
            JobToken.sign(KEY, JOB),
            Map.of(
                AgentApi.path(JOB, "store/map-00001.1.1"), "a run",
                AgentApi.path(JOB, AgentApi.FETCH),
                    new AgentApi.Fetch(List.of(MAP), Slice.of(new KeyRange("60", "7a"))),
                AgentApi.path(JOB, AgentApi.FIND),
                    new AgentApi.Find(Location.parse("node://logs/t*")),
                AgentApi.path(JOB, AgentApi.READ), new AgentApi.Read(today, 2, 5),
                AgentApi.path(JOB, AgentApi.SPANS), new AgentApi.CachedKeys(List.of(BLOCK_KEY)),
                AgentApi.path(JOB, AgentApi.BLOCK), new AgentApi.FindBlock(BLOCK_KEY, 1),
                AgentApi.path(JOB, "keep/" + BLOCK_KEY + "/0/9"), "a block"))
        .run(agent);
  }
}
