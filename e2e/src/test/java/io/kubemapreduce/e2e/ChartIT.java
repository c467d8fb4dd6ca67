package io.kubemapreduce.e2e;

import static io.kubemapreduce.e2e.cluster.AppliedJob.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.kubemapreduce.crds.installation.Installation;
import io.kubemapreduce.e2e.cluster.Command;
import io.kubemapreduce.e2e.cluster.Kubectl;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import io.kubemapreduce.runtime.model.file.Dataset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the chart makes of its values, and the rights that it gives. */
@ExtendWith(TestbedExtension.class)
class ChartIT {
  @Test
  void theProductReadsTheSettingsThatTheValuesGive(Testbed testbed, @TempDir Path folder)
      throws IOException {
    String output =
        testbed
            .helm()
            .render(
                "installation.yaml",
                """
                splitSize: 1.5Mi
                cacheSize: 20000000000
                datasets: [{name: "no", path: /var/log, namespaces: ["123"], replicated: true}]
                """)
            .orFail();
    String file =
        new YAMLMapper()
            .readTree(output.substring(output.indexOf("---\n")))
            .at("/data/installation.yaml")
            .asText();

    Installation settings = Installation.read(Files.writeString(folder.resolve("file"), file));

    assertThat(settings.splitSize().bytes()).isEqualTo(3 << 19);
    assertThat(settings.cacheSize().bytes()).isEqualTo(20_000_000_000L);
    assertThat(settings.datasets()).containsExactly(new Dataset("no", true, false, List.of("123")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          splitsize: 1Mi | splitsize
          cacheSize: 10GB | cacheSize
          watchNamespaces: ['a,b'] | watchNamespaces
          resources: {map: {memory: 1Gi}} | memory
          datasets: [{name: a, path: logs, namespaces: []}] | path
          datasets: [{name: a, path: /a, namespaces: [], writable: true}] | a is writable, so it must be replicated
          datasets: [&a {name: a, path: /a, namespaces: []}, *a] | a is declared twice
          """)
  void aBadValueIsRefusedByName(String values, String words, Testbed testbed) {
    Command.Result result = testbed.helm().render("installation.yaml", values);

    assertThat(result.exitCode()).isNotZero();
    assertThat(result.output().substring(result.output().indexOf("Error:"))).contains(words);
  }

  @Test
  void theBuiltInRolesCoverJobsAndWhatKmrNeeds(Testbed testbed) {
    for (String role : List.of("view", "edit")) {
      testbed
          .kubectl()
          .apply(
              """
              apiVersion: rbac.authorization.k8s.io/v1
              kind: RoleBinding
              metadata: {name: chart-%1$s, namespace: default}
              roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %1$s}
              subjects: [{kind: User, name: may-%1$s}]
              """
                  .formatted(role))
          .orFail();
    }
    Kubectl kubectl = testbed.kubectl();

    eventually().until(() -> kubectl.may("may-edit", "create mrj"));
    assertThat(
            List.of(
                "watch mrj",
                "patch mrj",
                "delete mrj",
                "list pods",
                "get pods --subresource=log",
                "create pods --subresource=portforward",
                "list events",
                "create configmaps",
                "get secrets"))
        .allMatch(action -> kubectl.may("may-edit", action));
    assertThat(kubectl.may("may-edit", "update mrj --subresource=status")).isFalse();
    assertThat(kubectl.may("may-view", "watch mrj")).isTrue();
    assertThat(kubectl.may("may-view", "create mrj")).isFalse();
  }
}
