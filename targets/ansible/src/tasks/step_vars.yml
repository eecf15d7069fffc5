      scarpia_run: {marks: [], writes: {}, failed: null}
      scarpia_cells: "{{ hostvars['scarpia.control'].scarpia_books.cells }}"
      scarpia_machines: "{{ hostvars['scarpia.control'].scarpia_machines }}"
      scarpia_action: "{{ scarpia_steps[inventory_hostname][scarpia_at] }}"
      scarpia_is_due: >-
        {{ scarpia_at < scarpia_steps[inventory_hostname] | length
           and scarpia_action.on_failure_of | default(none) == scarpia_run.failed
           and scarpia_action.when | default(true) }}
      scarpia_is_secret: "{{ scarpia_action.secret | default(false) }}"
      scarpia_machine: "{{ scarpia_machines[scarpia_action.machine | default(0)] }}"
      scarpia_delegate: >-
        {{ 'scarpia.control' if 'playbook' in scarpia_action | default({}) or scarpia_machine == 'localhost'
           else scarpia_machine }}
      scarpia_outputs: >-
        {%- set outputs = scarpia_result.stdout | from_json -%}
        {{- outputs if 'playbook' in scarpia_action else dict(outputs | zip(outputs.values() | map('b64decode'))) -}}
      # Values reach the shell quoted, on its standard input, so that they show in no command line.
      scarpia_program: >-
        {%- set control = hostvars['scarpia.control'] -%}
        {%- set words = {} -%}
        {%- if 'playbook' in scarpia_action -%}
        {%-   set command = [ansible_playbook_python, '-m', 'ansible', 'playbook', '--limit', scarpia_machine] -%}
        {%-   set unlisted = [] if scarpia_machine in control.scarpia_inventory else ['localhost,'] -%}
        {%-   for source in ansible_inventory_sources | list + unlisted -%}
        {%-     set _ = command.extend(['--inventory', source]) -%}
        {%-   endfor -%}
        {%-   set is_local = scarpia_machine == 'localhost' -%}
        {%-   set _ = command.extend(['--connection', 'local' if is_local else ansible_connection | default('ssh')]) -%}
        {%-   set settings = {'ansible_python_interpreter': ansible_playbook_python} if is_local else {} -%}
        {#-   A connection setting that a step's own host has too is one for all hosts, and may be from `-e`. -#}
        {%-   for name in ['python_interpreter', 'user', 'port', 'ssh_private_key_file', 'become', 'become_user'] if not is_local -%}
        {%-     set value = hostvars[inventory_hostname].get('ansible_' ~ name) -%}
        {%-     if value is not none and value == hostvars[scarpia_machine].get('ansible_' ~ name) -%}
        {%-       set _ = settings.update({'ansible_' ~ name: value}) -%}
        {%-     endif -%}
        {%-   endfor -%}
        {%-   set _ = words.update(command=command + [control.scarpia_paths[scarpia_action.playbook]]) -%}
        {%-   set _ = words.update(inputs=[settings | combine(scarpia_action.inputs) | to_json(ensure_ascii=false)]) -%}
        {%- else -%}
        {%-   set _ = words.update(files=[], inputs=[], unset=[], outputs=scarpia_action.outputs) -%}
        {%-   for file in scarpia_action.script -%}
        {%-     set _ = words.files.extend([control.scarpia_plan.files[file].copy_as, control.scarpia_contents[file]]) -%}
        {%-   endfor -%}
        {%-   for name, text in scarpia_action.inputs.items() -%}
        {%-     set _ = words.unset.append(name) if text is none else words.inputs.append(name ~ '=' ~ text) -%}
        {%-   endfor -%}
        {%- endif -%}
        {%- for name, all in words.items() -%}
        scarpia_{{ name }}=({{ all | map('quote') | join(' ') }});
        {%- endfor -%}
        scarpia_timeout={{ scarpia_action.timeout | default(0) }}; {{ scarpia_runner }}
