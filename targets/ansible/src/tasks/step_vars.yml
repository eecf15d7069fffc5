      # Nothing here uses the filter `default`, which would take a fault for a missing key.
      scarpia_run: {marks: [], writes: {}, failed: null}
      scarpia_cells: "{{ hostvars['scarpia.control'].scarpia_books.cells }}"
      scarpia_files: "{{ hostvars['scarpia.control'].scarpia_files }}"
      scarpia_machines: "{{ hostvars['scarpia.control'].scarpia_machines }}"
      scarpia_action: "{{ scarpia_steps[inventory_hostname][scarpia_at] }}"
      scarpia_is_due: >-
        {{ scarpia_at < scarpia_steps[inventory_hostname] | length
           and scarpia_action.get('on_failure_of') == scarpia_run.failed
           and scarpia_action.get('when', true) }}
      scarpia_is_secret: "{{ scarpia_at < scarpia_steps[inventory_hostname] | length and scarpia_action.get('secret', false) }}"
      scarpia_machine: "{{ scarpia_machines[scarpia_action.get('machine', 0)] }}"
      scarpia_delegate: >-
        {{ 'scarpia.control' if scarpia_at >= scarpia_steps[inventory_hostname] | length
                                or 'playbook' in scarpia_action or not scarpia_machine.is_target
           else 'scarpia.local' if scarpia_machine.name == 'localhost'
           else scarpia_machine.name }}
      scarpia_outputs: >-
        {%- set all = namespace(outputs=scarpia_result.stdout | from_json) -%}
        {%- for name, text in all.outputs.items() if 'script' in scarpia_action -%}
        {%-   set all.outputs = all.outputs | combine({name: (text | b64decode).removesuffix('%0A' | urldecode)}) -%}
        {%- endfor -%}
        {{- all.outputs -}}
      # Values reach the shell quoted, on its standard input, so that they show in no command line.
      scarpia_run_script: >-
        {%- set inputs = scarpia_action.inputs.items() | list -%}
        scarpia_files=({% for file in scarpia_action.script %} {{ scarpia_files[file].words }}{% endfor %});
        scarpia_inputs=({% for name, text in inputs if text is not none %} {{ (name ~ '=' ~ text) | quote }}{% endfor %});
        scarpia_unset=({% for name, text in inputs if text is none %} {{ name }}{% endfor %});
        scarpia_outputs=({{ scarpia_action.outputs | join(' ') }});
        scarpia_timeout={{ scarpia_action.get('timeout', 0) }}; {{ scarpia_runner }}
      scarpia_run_playbook: "{{ hostvars['scarpia.control'].scarpia_sources.playbook }}\nmain({{ scarpia_call | to_json | to_json }})"
      scarpia_call:
        files: "{{ scarpia_action.playbook | map('first') | map('extract', scarpia_files) | list }}"
        names: "{{ scarpia_action.playbook | map('last') | list }}"
        inputs: "{{ scarpia_action.inputs }}"
        timeout: "{{ scarpia_action.get('timeout', 0) }}"
        machine: "{{ scarpia_machine }}"
        inventory: "{{ hostvars['scarpia.control'].scarpia_inventory }}"
        sources: "{{ ansible_inventory_sources | list }}"
        connection: "{{ hostvars['scarpia.plain'].scarpia_connection }}"
        plugins: "{{ hostvars['scarpia.control'].scarpia_sources.plugins }}"
        settings: >-
          {%- set all = namespace(settings=[]) -%}
          {%- for name in ['python_interpreter', 'user', 'port', 'ssh_private_key_file', 'become', 'become_user'] -%}
          {%-   set key = 'ansible_' ~ name -%}
          {%-   set values = [hostvars[inventory_hostname].get(key), hostvars[scarpia_machine.name].get(key)] -%}
          {%-   set all.settings = all.settings + [[key] + values] -%}
          {%- endfor -%}
          {{- all.settings -}}
        configured:
          file: "{{ ansible_config_file }}"
          callback_path: "{{ lookup('ansible.builtin.config', 'DEFAULT_CALLBACK_PLUGIN_PATH') }}"
          inventory_path: "{{ lookup('ansible.builtin.config', 'DEFAULT_INVENTORY_PLUGIN_PATH') }}"
          inventory_plugins: "{{ lookup('ansible.builtin.config', 'INVENTORY_ENABLED') }}"
