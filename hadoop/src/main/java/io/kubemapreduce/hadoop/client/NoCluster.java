package io.kubemapreduce.hadoop.client;

import java.io.IOException;
import org.apache.hadoop.ipc.ProtocolSignature;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.ClusterMetrics;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.QueueAclsInfo;
import org.apache.hadoop.mapreduce.QueueInfo;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskCompletionEvent;
import org.apache.hadoop.mapreduce.TaskReport;
import org.apache.hadoop.mapreduce.TaskTrackerInfo;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.security.token.delegation.DelegationTokenIdentifier;
import org.apache.hadoop.mapreduce.v2.LogParams;
import org.apache.hadoop.security.authorize.AccessControlList;
import org.apache.hadoop.security.token.Token;
import org.jspecify.annotations.Nullable;

/**
 * The answers to all that Hadoop's client may ask about queues, trackers and tokens, of which there
 * are none.
 */
abstract class NoCluster implements ClientProtocol {
  @Override
  public long getProtocolVersion(String protocol, long clientVersion) {
    return versionID;
  }

  @Override
  public ProtocolSignature getProtocolSignature(
      String protocol, long clientVersion, int methodsHash) throws IOException {
    return ProtocolSignature.getProtocolSignature(this, protocol, clientVersion, methodsHash);
  }

  /**
   * One tracker with one slot of each kind, as Hadoop's local runner says. Some drivers size their
   * jobs by it.
   */
  @Override
  public ClusterMetrics getClusterMetrics() {
    return new ClusterMetrics(0, 0, 0, 0, 0, 0, 1, 1, 0, 1, 0, 0);
  }

  @Override
  public Cluster.JobTrackerStatus getJobTrackerStatus() {
    return Cluster.JobTrackerStatus.RUNNING;
  }

  @Override
  public long getTaskTrackerExpiryInterval() {
    return 0;
  }

  @Override
  public AccessControlList getQueueAdmins(String queue) {
    return new AccessControlList(" ");
  }

  @Override
  public void setJobPriority(JobID job, String priority) {}

  @Override
  public boolean killTask(TaskAttemptID attempt, boolean shouldFail) {
    return false;
  }

  @Override
  public TaskReport[] getTaskReports(JobID job, TaskType type) {
    return new TaskReport[0];
  }

  @Override
  public TaskCompletionEvent[] getTaskCompletionEvents(JobID job, int from, int count) {
    return new TaskCompletionEvent[0];
  }

  @Override
  public String[] getTaskDiagnostics(TaskAttemptID attempt) {
    return new String[0];
  }

  @Override
  public TaskTrackerInfo[] getActiveTrackers() {
    return new TaskTrackerInfo[0];
  }

  @Override
  public TaskTrackerInfo[] getBlacklistedTrackers() {
    return new TaskTrackerInfo[0];
  }

  @Override
  public @Nullable String getJobHistoryDir() {
    return null;
  }

  @Override
  public QueueInfo[] getQueues() {
    return new QueueInfo[0];
  }

  @Override
  public @Nullable QueueInfo getQueue(String name) {
    return null;
  }

  @Override
  public QueueAclsInfo[] getQueueAclsForCurrentUser() {
    return new QueueAclsInfo[0];
  }

  @Override
  public QueueInfo[] getRootQueues() {
    return new QueueInfo[0];
  }

  @Override
  public QueueInfo[] getChildQueues(String name) {
    return new QueueInfo[0];
  }

  @Override
  public @Nullable Token<DelegationTokenIdentifier> getDelegationToken(
      org.apache.hadoop.io.Text renewer) {
    return null;
  }

  @Override
  public long renewDelegationToken(Token<DelegationTokenIdentifier> token) {
    return 0;
  }

  @Override
  public void cancelDelegationToken(Token<DelegationTokenIdentifier> token) {}

  @Override
  public LogParams getLogFileParams(JobID job, TaskAttemptID attempt) {
    throw new UnsupportedOperationException("a task's log is that of its pod");
  }
}
