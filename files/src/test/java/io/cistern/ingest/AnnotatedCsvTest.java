package io.cistern.ingest;

import static io.cistern.ingest.Imported.refusal;
import static io.cistern.ingest.Imported.utc;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AnnotatedCsvTest {
  @Test
  void eachFieldOfEachTableIsAColumnAtItsOwnTime() {
    Imported imported = Imported.of(SampleFiles.ANNOTATED);
    assertThat(imported.brief())
        .containsExactly(
            "ix1 06-01T00:00 {liters=10, psi=55.5}",
            "ix1 06-01T01:00 {count=9007199254740993, liters=20}");
    assertThat(imported.counts()).containsExactly(4L, 4L, 0L, 0L);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ",result,table,_time,_value,_field,_measurement,site\n,_result,0,2026-06-01T00:00:00Z,4.5,temp,air,\"north, top\"\n",
        "#group,false,false,false,true,true,false\n#datatype,string,long,dateTime:RFC3339,string,string,double\n,result,table,_time,_measurement,site,temp\n,,0,2026-06-01T00:00:00Z,air,\"north, top\",4.5\n",
        "#datatype measurement,tag,double,ignored,dateTime:number\nm,site,temp,x,time\nair,\"north, top\",4.5,7,1780272000000000000\n"
      })
  void barePivotedAndWrittenFormsEqualLineProtocol(String file) {
    assertThat(Imported.of(file).rows())
        .hasSize(1)
        .isEqualTo(Imported.of("air,site=north\\,\\ top temp=4.5 1780272000\n").rows());
  }

  @Test
  void seriesOfOneSensorThatWouldReplaceEachOtherNeedTheirTagNamed() {
    String file =
        ",result,table,_time,_value,_field,_measurement,sensor,way\n,,0,2026-06-01T00:00:00Z,100,liters,w,m,fwd\n,,1,2026-06-01T00:00:00Z,2,liters,w,m,rev\n";
    assertThat(refusal(file, utc())).contains("[option channel-column] 'way'");
    assertThat(Imported.of(file, utc().channelColumns(List.of("way"))).brief())
        .containsExactly("m 06-01T00:00 {fwd_liters=100, rev_liters=2}");
  }

  @Test
  void answerThatEndsInAnErrorIsRefused() {
    assertThat(
            refusal(
                SampleFiles.ANNOTATED
                    + "\n#datatype,string,long\n,error,reference\n,out of memory,576\n",
                utc()))
        .contains("failed", "out of memory");
  }
}
