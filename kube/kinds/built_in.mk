# The built-in descriptions are YAML, like an administrator's, and are compiled in as text.

$(BUILD)/generated/built_in_kinds.c: kube/kinds/built_in.yaml kube/kinds/built_in.mk
	@mkdir -p $(@D)
	@{ echo 'const unsigned char built_in_kinds[] = {'; \
	   od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g'; \
	   echo '0};'; } >$@

$(LIBRARY): $(call objects,$(BUILD)/generated/built_in_kinds.c)
