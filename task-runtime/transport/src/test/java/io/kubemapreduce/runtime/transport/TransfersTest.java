package io.kubemapreduce.runtime.transport;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.concurrent.Transfers;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TransfersTest {
  private final Transfers attempt = new Transfers();

  @Test
  void aWaitOnAnyOfAnAttemptsThreadsIsProgressForAsLongAsItLasts() throws IOException {
    List<Long> marks =
        attempt.within(
            () -> Threads.await(Threads.start("upload", () -> Transfers.await(this::twoMarks))));

    assertThat(marks).doesNotHaveDuplicates();
    assertThat(Set.copyOf(attempt.within(this::twoMarks))).hasSize(1);
  }

  @Test
  void soIsAWaitForAnotherPod() throws IOException {
    Server.Handler slowPod = exchange -> exchange.reply(twoMarks());
    try (Server pod = new Server(new InetSocketAddress("127.0.0.1", 0), slowPod)) {
      String url = "http://127.0.0.1:" + pod.port();

      assertThat(attempt.within(() -> new Client("token").call(url, "fetch", long[].class)))
          .doesNotHaveDuplicates();
    }
  }

  @Test
  void anotherAttemptsWaitIsNone() throws IOException {
    assertThat(new Transfers().within(() -> Transfers.await(this::twoMarks))).containsOnly(0L);
  }

  private List<Long> twoMarks() {
    return List.of(attempt.progressMark(), attempt.progressMark());
  }
}
