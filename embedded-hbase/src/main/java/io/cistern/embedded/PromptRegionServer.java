package io.cistern.embedded;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RegionServerStatusProtos.RegionServerStartupResponse;

/**
 * A region server that reports as soon as it is up. The master gives a server no regions before its
 * first report, which the stock one sends after a whole reporting interval.
 */
final class PromptRegionServer extends HRegionServer {
  PromptRegionServer(Configuration configuration) throws IOException {
    super(configuration);
  }

  @Override
  protected void handleReportForDutyResponse(RegionServerStartupResponse response)
      throws IOException {
    super.handleReportForDutyResponse(response);
    long now = System.currentTimeMillis();
    tryRegionServerReport(now, now);
  }
}
