package io.cistern.cli.upkeep;

import io.cistern.NotFoundException;
import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.cli.frame.Progress;
import io.cistern.hbase.BackgroundPacker;
import io.cistern.hbase.Compaction;
import io.cistern.job.pack.PackJob;
import io.cistern.output.RecordWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "pack",
    description = "Merge the small writes of a live feed, and free expired readings.")
public final class PackCommand extends CisternCommand {

  @Parameters(
      paramLabel = "PREFIX",
      defaultValue = "",
      description = "Packs only the containers whose names begin with this.")
  private String prefix = "";

  @Override
  protected ExitStatus run() throws InterruptedException {
    boolean compact = BackgroundPacker.compacts(store().settings());
    if (!prefix.isEmpty() && store().containers().list(prefix).first().isEmpty()) {
      throw new NotFoundException("Cannot pack '" + prefix + "': no container's name begins so");
    }
    PackJob.Summary packed;
    try (Progress progress = progress("Packing")) {
      packed = PackJob.run(store(), prefix, progress::setShare);
    }
    try (RecordWriter out = records("rows", "segments_before", "segments_after", "damaged_rows")) {
      out.row(packed.rows(), packed.segmentsBefore(), packed.segmentsAfter(), packed.damagedRows());
    }
    if (compact && packed.rows() > 0) {
      say("Compacting, to free the space of the old segments.");
      Compaction.run(store());
    }
    if (packed.damagedRows() > 0) {
      say("Damaged rows were left as they are. 'cistern verify' names them.");
      return ExitStatus.PARTIAL;
    }
    return ExitStatus.DONE;
  }
}
