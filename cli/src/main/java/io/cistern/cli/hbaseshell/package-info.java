/** The command that starts the stock HBase shell on a store. */
package io.cistern.cli.hbaseshell;
