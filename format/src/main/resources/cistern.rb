# Commands for the HBase shell that decode what Cistern stores. They only read.
#
#   hbase> require '/path/to/cistern-format.jar'
#   hbase> require 'cistern'
#   hbase> cistern_help

require 'java'
require 'cistern/tables'
require 'cistern/commands'

# Private methods of Object can be called in every version of the shell, whatever its receiver is.
Cistern::Commands.public_instance_methods(false).each do |name|
  Object.send(:define_method, "cistern_#{name}") do |*arguments|
    Cistern::Commands.run(name, arguments)
  end
  Object.send(:private, "cistern_#{name}")
end
