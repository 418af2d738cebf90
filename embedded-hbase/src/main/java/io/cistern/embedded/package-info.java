/** A real HBase inside the process: ZooKeeper, a master and a region server on a local folder. */
package io.cistern.embedded;
