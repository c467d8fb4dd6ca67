package io.kubemapreduce.operator.status;

/** The reason in a failed job's conditions. */
public enum FailureReason {
  DEADLINE_EXCEEDED("DeadlineExceeded"),
  OTHER("Failed");

  private final String text;

  FailureReason(String text) {
    this.text = text;
  }

  String text() {
    return text;
  }
}
