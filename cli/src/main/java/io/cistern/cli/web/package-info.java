/** Commands that show Cistern: the demo, generated towns and the server. */
package io.cistern.cli.web;
