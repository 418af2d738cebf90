package io.cistern.cluster;

import io.cistern.CisternException;
import io.cistern.container.ContainerInfo;
import io.cistern.job.StoreMapper;
import java.util.List;
import org.apache.hadoop.io.NullWritable;

/** Fails with a message that shows whether a secret setting reached its task. */
final class FailingMapper
    extends StoreMapper<NullWritable, List<ContainerInfo>, NullWritable, NullWritable> {
  static final String PASSWORD = "cistern.store.legacy.password";

  @Override
  protected void setup(Context context) {
    int length = store().settings().get(PASSWORD).orElse("").length();
    throw new CisternException("Cannot go on: the password has " + length + " letters");
  }
}
