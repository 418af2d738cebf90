package io.cistern.job;

import static java.util.Objects.requireNonNull;

import io.cistern.container.Store;
import java.io.IOException;
import org.apache.hadoop.mapreduce.Mapper;
import org.jspecify.annotations.Nullable;

/**
 * A mapper of a {@link StoreJob}. It has its store and output from {@code setup} to {@code
 * cleanup}.
 */
public abstract class StoreMapper<KeyInT, ValueInT, KeyOutT, ValueOutT>
    extends Mapper<KeyInT, ValueInT, KeyOutT, ValueOutT> {
  private @Nullable Store store;
  private @Nullable TaskOutput output;

  protected final Store store() {
    return requireNonNull(store, "The task is not running");
  }

  protected final TaskOutput output() {
    return requireNonNull(output, "The task is not running");
  }

  @Override
  public final void run(Context context) throws IOException, InterruptedException {
    TaskStore.run(
        context,
        (opened, files) -> {
          store = opened;
          output = files;
          super.run(context);
        });
  }
}
