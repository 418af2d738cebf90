/** Commands about a store as a whole: start, stop, status, backup and restore. */
package io.cistern.cli.host;
