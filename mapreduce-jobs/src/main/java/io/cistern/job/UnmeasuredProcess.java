package io.cistern.job;

import org.apache.hadoop.yarn.util.ResourceCalculatorProcessTree;

/**
 * Measures nothing. Hadoop's own measure of a task reads all of {@code /proc}, and means little for
 * a task that is a thread.
 */
public final class UnmeasuredProcess extends ResourceCalculatorProcessTree {
  public UnmeasuredProcess(String root) {
    super(root);
  }

  @Override
  public void updateProcessTree() {}

  @Override
  public String getProcessTreeDump() {
    return "";
  }

  @Override
  public boolean checkPidPgrpidForMatch() {
    return true;
  }
}
