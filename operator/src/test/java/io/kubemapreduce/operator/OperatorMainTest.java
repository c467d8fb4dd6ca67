package io.kubemapreduce.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.javaoperatorsdk.operator.api.reconciler.Constants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullAndEmptySource;
import org.junit.jupiter.params.provider.ValueSource;

class OperatorMainTest {
  @ParameterizedTest
  @NullAndEmptySource
  @ValueSource(strings = {" ", ","})
  void noNamespaceMeansAll(String list) {
    assertThat(OperatorMain.watchedNamespaces(list)).isEqualTo(Constants.WATCH_ALL_NAMESPACE_SET);
  }

  @Test
  void namespacesAreSeparatedByCommas() {
    assertThat(OperatorMain.watchedNamespaces("a, b,a,")).containsExactlyInAnyOrder("a", "b");
  }
}
