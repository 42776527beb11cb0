((attribute) @reflection
  (#match? @reflection "\\.co_(code|consts|names)$|^dis\\.(dis|get_instructions|Bytecode)$"))
